"""Files of posts, in whatever form they were saved, to stored posts. See docs/formats.md."""

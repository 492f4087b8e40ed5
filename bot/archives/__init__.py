"""Files of posts, in whatever form they were saved, to stored posts. See docs/archives.md."""

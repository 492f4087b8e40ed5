"""Compares the methods on an archive that somebody has labelled."""

"""Files and text: reading what users bring, and writing so that nothing is lost."""

"""An opponent that chooses its moves as people of a rating do."""

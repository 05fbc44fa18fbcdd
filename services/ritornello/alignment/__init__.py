"""Documents → sentences → passages → scores → path → links and parts."""

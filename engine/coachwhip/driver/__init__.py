"""The Python that runs the compiled search: depths, threads, the clock and reports."""

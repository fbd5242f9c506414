"""Scores a model by what its graphs do. The requests are in `requests/`; start reading at `trying.py`."""

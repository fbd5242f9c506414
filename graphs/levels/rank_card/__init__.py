"""/rank as a picture. Import `drawing` and `backgrounds` late: their libraries take memory that many never need."""

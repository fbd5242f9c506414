#!/usr/bin/env python
from tomori.cli import main

if __name__ == "__main__":
    main()

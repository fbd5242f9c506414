"""Scores a model on chat: does it remember, correct and forget when told, and keep system-mates apart?"""

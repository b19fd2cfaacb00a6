"""Masking the keys in a text that is on its way to a model.

A hook runs this after each tool call, so the detector is imported only when there is something to judge.
"""

"""Turns methods of plain dataclasses into machine code that works on eight numbers at a time."""

"""Stanzas to build chord sheets from. The lyrics are made up."""

VERSE = "C        G\nDown by the mill we waited\nAm       F\nCounting the wheel go round\n"
WORDS = "Up on the hill we wandered\nHearing the church bell sound\n"
CHORUS = "F        C\nCarry me over the water\nG\nCarry me home\n"

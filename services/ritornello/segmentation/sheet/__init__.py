"""Sheets with lyrics: lines → counts and likenesses → network → sections. The network sees none of the words."""

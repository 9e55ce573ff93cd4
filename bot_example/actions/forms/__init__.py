"""The forms: each gathers a draft, reads it back, and changes the calendar once the user agrees."""

"""What each lab's notebook calls, and the rubric by which its hand-in is marked."""

"""Every exercise, under the name that its notebook gives to ``check``."""

from discourse_book.course.exercises import chinese, english, labs, week3
from discourse_book.course.exercises.kinds import Function, Value

EXERCISES: dict[str, Value | Function] = {
    **labs.EXERCISES,
    **chinese.EXERCISES,
    **english.EXERCISES,
    **week3.EXERCISES,
}

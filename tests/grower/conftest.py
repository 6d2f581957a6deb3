from tests.book.conftest import book_command

__all__ = ["book_command"]

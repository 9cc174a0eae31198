"""The Lark grammars of the language and of the text formats that it reads."""

"""Usage: page_test.py PAGE

Runs the examples of a page of the manual, as doctest does, but ends each at the end of its block.
"""

import doctest
import re
import sys
from pathlib import Path

text = re.sub(r"^```.*$", "", Path(sys.argv[1]).read_text(encoding="utf-8"), flags=re.MULTILINE)
failed, tried = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(text, {}, "page", sys.argv[1], 0))
print(f"{tried - failed} passed, {failed} failed")
sys.exit(failed > 0 or tried == 0)

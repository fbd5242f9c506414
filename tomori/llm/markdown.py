"""Finds the code in a model's Markdown. A tag or a call written there is being shown, not used."""

import re

# A fence that is never closed runs to the end of the text.
CODE = re.compile(r"(?P<fence>```.*?(?:```|\Z))|``[^\n]{1,500}?``|`[^`\n]{1,500}`", re.DOTALL)

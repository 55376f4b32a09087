"""Text for the benchmark's history: prose, code and output whose words are as varied as a real project's."""

from __future__ import annotations

import itertools
import random

NAMES = 60_000
LINES_PER_KIND = 400_000

LINES = {
    "prose": [
        "The {} is read before the {} is checked, so a stale {} can still reach `{}`.",
        "I looked at how {} and {} share the {}, and only {} keeps a copy.",
        "When the {} is empty, `{}_{}` returns the previous {} instead of an error.",
        "Most callers of {} pass a {} that they got from the {} a moment earlier.",
        "- `src/{}/{}.py` builds the {}, and has no test for a missing {}.",
        "It would be simpler to keep one {} for each {}, but the {} depends on the order.\n",
        "This was added for the {} release, and the {} team still relies on it.",
    ],
    "code": [
        "def {}_{}({}, {}=None):",
        '    """The {} of every {} in the {}."""',
        "    if {}.{} is None:",
        '        raise ValueError(f"no {} for {{{}!r}}")',
        "    {} = [{}.{} for {} in self.{}]",
        "    return {}.{}({}, {})",
        "from {}.{} import {}",
        "",
    ],
    "output": [
        "tests/test_{}.py::test_{}_{} PASSED",
        "src/{}/{}.py:41: DeprecationWarning: {} is replaced by {}",
        "src/{}/{}.py:118:    {} = {}({})",
        '{{"level": "info", "{}": "{}", "{}": "{}"}}',
    ],
}
COMMANDS = [
    "git status --short",
    "git log --oneline -20 -- src/{}",
    "git diff HEAD~1 -- src/{}/{}.py | head -200",
    "grep -rn '{}_{}' src tests | sort | head -50",
    "cd src/{} && ls -la && wc -l *.py",
    "sed -n '1,120p' src/{}/{}.py",
    "find src -name '*{}*' -not -path '*/.venv/*' 2>/dev/null",
    "python3 - <<'EOF'\nfrom {}.{} import {}\nprint({}())\nEOF",
]
ORDERS = [
    "Leave migrations/ alone.",
    "Never push; I will do that myself.",
    "Do not edit anything under vendor/.",
    "Don't install new packages.",
]


class Text:
    """Lines are written once and then drawn at random, which is much quicker than writing each."""

    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        # Without an e, no name is by chance a word that the rules read, such as "refuse".
        syllables = ["".join(pair) for pair in itertools.product("bdfgklmnprstvz", ["a", "i", "o", "u", "an", "ar", "ol"])]
        names = ["".join(rng.choices(syllables, k=rng.randint(2, 3))) for _ in range(NAMES)]
        # A few names are everywhere and most are rare, as in any project.
        self.names = rng.choices(names, [1 / rank for rank in range(1, NAMES + 1)], k=1 << 20)
        self.lines = {
            kind: [self.filled(form) for form in rng.choices(forms, k=LINES_PER_KIND)] for kind, forms in LINES.items()
        }

    def filled(self, form: str) -> str:
        start = self.rng.randrange(len(self.names) - 8)
        return form.format(*self.names[start : start + 8])

    def of(self, kind: str, usual_lines: int) -> str:
        """Usually fewer lines than that, and now and then ten times as many."""
        count = 1 + int(usual_lines * min(10, self.rng.lognormvariate(-0.5, 1)))
        return "\n".join(self.rng.choices(self.lines[kind], k=count))

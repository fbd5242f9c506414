pytest_plugins = [
    "tests.support.people",
    "tests.support.discord",
    "tests.support.endpoint",
    "tests.support.network",
    "tests.support.workers",
    "tests.support.chat",
    "tests.support.assistant",
    "tests.support.processes",
    "tests.support.browser",
    "tests.support.levels",
    "tests.support.deployment",
    "tests.support.routes",
]

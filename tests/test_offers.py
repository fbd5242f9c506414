from dataclasses import fields
from pathlib import Path

from tests.support.packages import OUR_PACKAGES
from tomori.core.offers import Offers, import_offered

ROOT = Path(__file__).parent.parent
# These have the name of an offer, and are none.
OTHERS = {"graphs/editor/notices.py", "graphs/engine/validation/cards.py", "tomori/installation/notices.py"}


def test_a_module_with_the_name_of_an_offer_is_in_its_apps_config():
    kinds = [each.name for each in fields(Offers)]
    offered = {Path(module.__file__) for kind in kinds for module in import_offered(kind)}
    named = {path for package in OUR_PACKAGES for kind in kinds for path in (ROOT / package).rglob(f"{kind}.py")}
    assert {str(path.relative_to(ROOT)) for path in named - offered} == OTHERS

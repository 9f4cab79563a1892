import subprocess
import sys

from tests.support import PROJECT


def test_two_agents_share_a_file_and_both_changes_land(tmp_path):
    example = PROJECT / "examples" / "two_agents.py"
    done = subprocess.run([sys.executable, example], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "bob can't claim shop/cart.py::Cart.total: alice holds it" in done.stdout
    assert "bob's proposal is refused: claim_conflict" in done.stdout
    assert done.stdout.count("accepted: ") == 2
    assert "append(abs(price))" in done.stdout and "return max(discount(" in done.stdout
    assert "abs(" not in (PROJECT / "examples" / "shop" / "shop" / "cart.py").read_text()

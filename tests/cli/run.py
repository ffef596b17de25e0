"""run.py MODULE: runs one module's tests, and tells CTest if all of them were skipped."""

import sys
import unittest

SKIPPED = 77

result = unittest.main(module=None, argv=["", "-v", *sys.argv[1:]], exit=False).result
if not result.wasSuccessful():
    sys.exit(1)
sys.exit(SKIPPED if len(result.skipped) == result.testsRun else 0)

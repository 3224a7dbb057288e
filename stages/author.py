"""Draft the SimSpec.

Made from the declaration in mobius_lib.pipeline; DVC runs it.
"""

from mobius_lib.pipeline.dvc_stage import main

raise SystemExit(main("author"))

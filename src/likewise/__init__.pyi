# What __init__.py loads lazily, for type checkers and editors.
from likewise.simeda.errors import InstanceError as InstanceError
from likewise.simeda.instances import similar_instances as similar_instances
from likewise.simeda.pbil.settings import PbilSettings as PbilSettings
from likewise.simeda.problem import Problem as Problem
from likewise.simeda.result import Interrupted as Interrupted
from likewise.simeda.result import Progress as Progress
from likewise.simeda.result import Result as Result
from likewise.simeda.solve import solve as solve
from likewise.simeda.tsp.cities import Cities as Cities
from likewise.split.audit.result import Audit as Audit
from likewise.split.audit.run import audit as audit
from likewise.split.findings import Finding as Finding
from likewise.split.holdout import train_test_split as train_test_split
from likewise.split.partition import partition as partition
from likewise.split.remarks import RelatedRowsWarning as RelatedRowsWarning
from likewise.split.remarks import SplitWarning as SplitWarning
from likewise.split.result import Partition as Partition
from likewise.split.splitters import ForwardSplit as ForwardSplit
from likewise.split.splitters import HomogeneousGroupKFold as HomogeneousGroupKFold
from likewise.split.splitters import HomogeneousKFold as HomogeneousKFold
from likewise.split.splitters import HomogeneousShuffleSplit as HomogeneousShuffleSplit

__version__: str

"""The public names, for type checkers. The package itself imports each on first use."""

from cmlang.errors import AssertionFailed as AssertionFailed, Error as Error
from cmlang.language.commands.basics import (
    help as help,
    intersection as intersection,
    item as item,
    minus as minus,
    run as run,
    size as size,
    take as take,
    union as union,
    use as use,
    variables as variables,
)
from cmlang.language.commands.causal import (
    adjustments as adjustments,
    adjusts as adjusts,
    instruments as instruments,
)
from cmlang.language.commands.classes import (
    classes as classes,
    count as count,
    dags as dags,
    essential as essential,
    graphs as graphs,
    member as member,
    members as members,
    structures as structures,
)
from cmlang.language.commands.compositions import (
    anticipate as anticipate,
    decompose as decompose,
    do as do,
    ipf as ipf,
    marginalize as marginalize,
    perfectize as perfectize,
    project as project,
    tocomposition as tocomposition,
    tonetwork as tonetwork,
)
from cmlang.language.commands.conversions import (
    decomposable as decomposable,
    todag as todag,
    tostructure as tostructure,
)
from cmlang.language.commands.data import fit as fit, random as random, sample as sample
from cmlang.language.commands.differences import compare as compare
from cmlang.language.commands.drawing import draw as draw
from cmlang.language.commands.equivalence import equiv as equiv, imap as imap
from cmlang.language.commands.factorization import factorization as factorization
from cmlang.language.commands.graphs import (
    add as add,
    ancestors as ancestors,
    ancestral as ancestral,
    blanket as blanket,
    children as children,
    connections as connections,
    descendants as descendants,
    family as family,
    immoralities as immoralities,
    moral as moral,
    order as order,
    parameters as parameters,
    parents as parents,
    remove as remove,
    skeleton as skeleton,
)
from cmlang.language.commands.numeric_verdicts import (
    consistent as consistent,
    indep as indep,
    perfect as perfect,
)
from cmlang.language.commands.probabilities import (
    entropy as entropy,
    joint as joint,
    kl as kl,
    marginals as marginals,
    mi as mi,
    mpe as mpe,
    prob as prob,
)
from cmlang.language.commands.separation import (
    connected as connected,
    dsep as dsep,
    independencies as independencies,
    local as local,
)
from cmlang.language.commands.separators import (
    implications as implications,
    paths as paths,
    separator as separator,
    separators as separators,
)
from cmlang.language.commands.storage import export as export, load as load, save as save
from cmlang.language.commands.structures import (
    characteristic as characteristic,
    core as core,
    imset as imset,
    parts as parts,
    persegram as persegram,
    ratio as ratio,
    reduce as reduce,
    reduced as reduced,
)
from cmlang.language.commands.transformations import (
    apply as apply,
    box as box,
    constant as constant,
    drop as drop,
    extend as extend,
    moves as moves,
    reverse as reverse,
    swap as swap,
    transform as transform,
)
from cmlang.language.reasons import why as why
from cmlang.language.session import Session as Session
from cmlang.models.base import Model as Model
from cmlang.models.composition import Composition as Composition
from cmlang.models.graphs import Dag as Dag, Graph as Graph, Pdag as Pdag
from cmlang.models.listing import Listing as Listing
from cmlang.models.marginals import Configuration as Configuration, Marginals as Marginals
from cmlang.models.network import Network as Network
from cmlang.models.notation import show as show
from cmlang.models.path import Path as Path
from cmlang.models.report import Reason as Reason
from cmlang.models.rows import Rows as Rows
from cmlang.models.script import Script as Script
from cmlang.models.structure import Structure as Structure
from cmlang.models.table import Table as Table
from cmlang.models.triple import Triple as Triple

vstructures = immoralities
fconditions = immoralities
cpdag = essential

"""The English that comparing two statements relies on. Other languages get word overlap alone."""

from __future__ import annotations

from ...model.times import WEEKDAYS
from .. import english
from ..sentences import vocabulary


def _groups(text: str) -> dict[str, str]:
    """Each word of a group, separated by commas, to the group's first."""
    return {word: group.split(",")[0] for group in text.split() for word in group.split(",")}


#: They change how a statement sounds and not what it is about.
FILLERS = vocabulary("""
    always now currently still actually really please remember note important decision gotcha todo
    fyi decided agreed make sure ensure need needs needed required require requires mandatory
    use uses used using prefer prefers preferred set sets change changed raised lowered increased
    decreased bumped reduced switched moved updated chose picked enable enabled enables true
    allow allows allowed permitted ok fine every longer anymore instead today going forward get gets
    want wants likes like live lives located defined
""")

#: Each turns a statement into its opposite.
NEGATIONS = english.NEGATIONS | vocabulary("""
    without avoid avoids forbid forbidden banned prohibited
    disallowed disable disabled disables off false optional stop stopped
""")

#: Words that are the negation of another.
OPPOSITES = {
    "after": "before", "unsafe": "safe", "unsupported": "supported", "exclude": "include",
    "excludes": "includes", "excluded": "included", "private": "public", "immutable": "mutable",
    "asynchronous": "synchronous", "asynchronously": "synchronously", "async": "sync",
    "insensitive": "sensitive", "unsigned": "signed", "unencrypted": "encrypted",
    "manually": "automatically", "manual": "automatic", "descending": "ascending",
    "rejects": "accepts", "stateless": "stateful",
}  # fmt: skip

#: Tools for one job, of which a project has one.
TOOLS = _groups("""
    npm,pnpm,yarn,bun pip,poetry,uv,pipenv,conda,pdm jest,vitest,mocha pytest,unittest maven,gradle
    webpack,vite,esbuild,rollup black,ruff,flake8,pylint docker,podman tabs,spaces
""")

#: Choices of which a project usually makes one.
RIVALS = TOOLS | _groups(f"""
    {",".join(f"{day},{day}s" for day in WEEKDAYS)}
    hourly,daily,nightly,weekly,monthly,quarterly,yearly single,double
    camelcase,snake_case,kebab-case,pascalcase
    postgres,postgresql,mysql,mariadb,sqlite,mongodb,dynamodb,oracle redis,memcached,valkey
    kafka,rabbitmq,sqs,nats aws,gcp,azure react,vue,svelte,angular django,flask,fastapi
    rest,graphql,grpc json,yaml,toml,xml,protobuf squash,rebase main,master,trunk,develop
    english,german,french,spanish,portuguese,italian,dutch,polish,russian,chinese,japanese,korean
""")

#: What follows one of these is the value that the statement gives.
ASSIGNING = vocabulary("is are be = : via by with")
#: What follows these is a value only when a purpose follows it: "use X for caching".
CHOOSING = vocabulary("use uses using prefer prefers chose picked")
#: One of these and a preposition say where something is, and it is usually in one place.
PLACING = vocabulary("""
    live lives stored store stores hosted kept keep located defined written deployed deploy deploys
    go goes run runs listens set switched moved changed defaults default sent published points
    pinned served logged based is are
""")
#: What follows one of these is no longer the subject.
VERBS = ASSIGNING | CHOOSING | PLACING | vocabulary("has have was were needs requires as")
PREPOSITIONS = vocabulary("in on at to from under into")
#: What follows one of these narrows a statement to a case.
NARROWING = vocabulary("for in on at of when if during unless except while under from to inside")

#: A number after one of these names a thing, and another number names another.
LABELS = vocabulary("""
    issue ticket bug pr step phase stage note item number no entry record memory fact task case
    test rule section chapter part sprint week day migration adr rfc pep error writer session row
""")

NUMBER_WORDS = {
    word: str(number)
    for number, word in enumerate(
        ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
    )
}
UNITS = _groups("""
    ms,millisecond,milliseconds s,sec,secs,second,seconds min,m,mins,minute,minutes
    h,hr,hrs,hour,hours d,day,days w,week,weeks month,months year,years kb,kib,kilobytes
    mb,mib,megabytes gb,gib,gigabytes %,percent x,times,time am pm px
""")

#: Endings and words that describe a thing, which can be so in many ways at once.
DESCRIBING_ENDINGS = ("y", "ed", "ing", "able", "ible", "ive", "ous", "al", "ful", "less", "ent")
DESCRIBING = vocabulary(
    "slow fast big large small huge old new hard broken stale fragile safe public"
)

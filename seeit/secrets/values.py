"""What a value is, judged by itself. Only `random` and `chosen` are secrets outside a secret file."""

import base64
import re
from functools import lru_cache
from typing import Literal

from seeit.core.names import words_of
from seeit.secrets.randomness import JUDGED, LOW_SHARE, is_random, share_of_words

ValueKind = Literal[
    "reference",  # ${DB_PASSWORD}
    "placeholder",  # your-key-here
    "encrypted",  # ENC[...], or a password's hash
    "public",  # pk_live_...
    "identifier",  # an address, a path, a version, a flag, or the name of something
    "expression",  # config.password or *anchor, though a password may look the same
    "number",  # 5432
    "usual",  # postgres, admin123
    "words",  # production, Enter a name
    "chosen",  # what a person makes up as a password
    "random",
]

# Each spelling is listed, because a long key holds a short word in mixed case by chance.
_STAND_INS = "example placeholder redacted changeme change-me change_me replace dummy sample deadbeef"
_STAND_IN = "|".join(f"{word}|{word.upper()}|{word.title()}" for word in _STAND_INS.split())
_PLACEHOLDER = rf"""(?x) {_STAND_IN}
    | (?<![A-Za-z0-9]) (?i: your | fake | mock | invalid | xxxx ) (?= [-_ .a-zA-Z] | $ )
    | (?i: x{{6}} | qwertyu | a1b2c3 | 1a2b3c | abcd?123 | c\d*d\d*e\d*f\d*g\d*h ) | 1234567 | 0{{10}}
    | \[seeit: | ^<[\w ./-]+>$ | \*{{4}} | \.\.\. | [\u2026\u2022]
    | (.)\1{{7}} (?!\1*=*$) | ^(.{{1,8}})\2{{2,}}$                   # a character or a group, repeated
    | ^Eby8vdM02xNOcqFl | ^C2y6yDjf5/R\+ob0N                        # the published keys of Azure's emulators
    | ^(?:0x)?ac0974bec39a17e3                                      # and of Hardhat's first account
"""
# These mark a value that a person wrote, but may turn up in one that is random.
_TO_BE_FILLED_IN = r"""(?xi) change.?(?:me|th|it|in) | your | (?:[\W_]h|(?-i:H))ere$
    | xxx | abcd | 123456 | fake | mock
    | insecure | not.?(?:a.?)?(?:real|secret|set|used|for) | ^todo | ^tbd | insert | ^enter | generate
    | ^ <.*> $ | ^ \[.*\] $ | ^ \(.*\) $ | ^ __\w+__ $ | ^[sr]k_test_\w{,12}$"""
_REFERENCE = r"""(?x)
      [$\#] \{ [^{}]* \} | \{\{ .*? \}\} | \{% .*? %\} | <[%?] .*? [%?]>  # ${NAME}, {{ name }}, <%= name %>
    | \$ \( (?: [A-Z_]{3,} | [a-z\d]+ (?:[-_.][a-z\d]+)+ ) \)             # $(NAME), $(my-name)
    | [$\\] \( [a-zA-Z.]{3,} (?:[ (].*)? \)                               # $(cat file), \(name)
    | [$%]? \{ \$? [A-Za-z_][\w.\[\]'"()>-]* \}                           # {name}, {$user->name}
    | % \( \w+ \) s | [%!] [A-Z_]{3,} [%!] | (?<![^:/|_-]) %[sdvt] \b           # %(name)s, %NAME%, %s
    | \$ (?: env: )? (?: [A-Z]{2,}\d? | [A-Z\d]+ _[A-Z\d_]+ ) \b            # $NAME
    | \$ (?: [a-z]{3}[a-zA-Z_]+ | [a-z]+ (?:_[a-z\d]+)+ ) \b              # $name
    | < [A-Za-z][\w -]{2,} >
"""
_WHOLE_REFERENCE = r"""(?x)
      [$%]\w{1,2} | [@%] [A-Za-z_.-]+ [@%]                                # $1, @name@, %name%
    | \$\( [a-z]{2,}\d* | \$?\{\{ | <%=? | `.*`                           # the first word of a command
    | [+.] [ ]? [\w.$()\[\]]+ [ ]? [+.]                                   # what stands between two strings
    | (?: op | vault | secretref | ssm | sm | keyring | env | file | ref\+\w+ | @Microsoft\.\w+ ) [:(] .*
"""
_START_OF_A_REFERENCE = r"\$\{(?:[A-Z_]{4}|[a-z]{4})|\{\{[ .]|%env\("
_ENCRYPTED = r"""(?x)
      ENC[\[(] | \{ (?: cipher | bcrypt | S?SHA | AES | MD5 | enc ) | encrypted: | vault:v\d | \$ANSIBLE_VAULT
    | Ag[A-D].{300} | AQICAH | U2FsdGVkX1                                 # Sealed Secrets, AWS KMS, OpenSSL
    | \$ (?: 2[abxy]? | [1567y] | argon2\w* | apr1 | scrypt | pbkdf2[\w-]* | [PH] ) \$
    | (?: pbkdf2 | scrypt | argon2 | bcrypt | SCRAM-SHA ) [\w-]* [$:] | sha\d+[-:]
    | md5[0-9a-f]{32} | \*[0-9A-F]{40} | AQAAAA[EI]AA                     # PostgreSQL, MySQL, ASP.NET
"""
_PUBLIC = r"""(?x)
      pk_(?:live|test)_ | pk\.ey | pk-lf- | phc_ | pub[_-]?[0-9a-f]{32} | sb_publishable_ | rzp_(?:test|live)_
    | 0x[0-9a-fA-F]{40}$ | .*\.apps\.googleusercontent\.com$              # a wallet's address, a client's id
    | ssh-(?:rsa|ed25519) | ecdsa-sha2 | age1 | MII[BC]IjAN | MIGfMA0 | MFkwEw | -----BEGIN
"""
_IDENTIFIER = r"""(?x)
      (?i: true | false | yes | no | on | off | null | nil | none | undefined | enabled | disabled )
    | [\w+.:-]+ :// .* | (?: arn | urn | data | mailto | jdbc | npm | workspace ) : .*
    | (?: [.~]{0,2} / | [A-Za-z]:\\ ) (?: [a-z.@_-][a-z\d_.@-]* | [A-Z][a-z]+ ) (?: [/\\] [\w.@ :{}*-]* )*
    | [\w./\\-]+ \. (?: pem | key | crt | json | txt | ya?ml | p12 | pfx | jks | html? | [jt]sx? | png | svg )
    | [\w.+-]+ @ [a-z0-9-]+ (?: \.[a-z0-9-]+ )* \. [a-z]{2,}              # an email address
    | (?: [a-z0-9-]+ \. )+ (?: com | net | org | io | dev | local | internal | co | app | ai ) (?: [:/].* )?
    | (?: (?: \d@ )? [a-z][a-z0-9.-]* : \d{2,5} ,? )+                     # hosts with their ports
    | (?: @?[\w./-]+ @ )? [\^~<>=v]* \d+ (?: \.[\dx*]+ )+ (?: [-+:/( ] .* | [a-z]+\d* )?   # a version
    | \d{4}-\d\d-\d\d .* | \#[0-9a-fA-F]{3,8} | 0x[0-9a-fA-F]{1,8}[UL]* | rgba?\(.*
    | \d+ (?: ms | [smhd] | px | r?em | [kKmMgG][bBi]? | % )
    | (?: [a-z_]+ (?: : [\w,./-]+ )? \| )+ [a-z_]+ (?: : .+ )?            # rules such as required|min:8
    | [{\[]+ \\?" [\w$ -]+ \\?" [:,\]] .*                                # JSON
    | .* \\ (?: u[0-9a-fA-F]{4} | x[01][0-9a-f] ) .*                      # text with escapes
"""
_REGEX = r"""(?x)
      \[ \^? (?: [aA0]-[zZ9fF] | \\[wds] ) | \[ \^ [^\]]+ \] [+*{]        # [a-z], [^/]+
    | \\[wdsSW] [+*{] | \( \? [:=!iP] | \( \. [*+]                        # \d+, (?:, (.*
    | ^ \^ .* [\])}*+] \$ $                                               # ^(a|b)$
"""
# The start of an expression: `config.password`, `read_key(`, `$this->key` or `Keys::Api`.
_CODE = r"[$@&*!(]*[A-Za-z_]\w*(?:(?:[?!]?\.|->|::)[A-Za-z_$]\w*|(?=[(\[<]))+"
# What may follow that start: closing marks, or arguments such as `("DB", 3)`.
_REST_OF_CODE = r"""(?x) [!;,)]* | [(\[<] (?: [\w.$"'/ -]* | .* [)\]>,;({] )"""
# A variable, or an anchor or a tag of YAML.
_WITH_A_SIGIL = r"[$*&!@:#][A-Za-z_][a-zA-Z_./-]*\d{0,2}"
# Defaults for development, and what people add to them.
_USUAL_WORDS = (
    "password passwd passw0rd p@ssw0rd p@ssword pa$$w0rd pa55word pass pwd pw secret s3cr3t s3cret token "
    "key api access auth app admin root user guest test testing demo dev development local default my the "
    "a some super very strong secure top not so new old wrong correct valid temp required optional string "
    "value foo bar baz abc xyz qwerty hunter letmein welcome hello world postgres postgresql pg mysql "
    "mariadb mongo mongodb redis minio rabbit rabbitmq elastic clickhouse neo4j keycloak grafana docker "
    "android db database jwt client ci"
)
_ANY_USUAL_WORD = "|".join(map(re.escape, sorted(_USUAL_WORDS.split(), key=len, reverse=True)))
_MADE_OF_USUAL_WORDS = rf"(?i)(?:{_ANY_USUAL_WORD}|[\W_]|\d{{1,4}}(?!\d))*+"
# A value that talks about secrets is a label or the name of one.
_ABOUT_SECRETS = r"(?i)pass|pwd|secret|key|token|tls|cert|cred|auth|login"
_TERM_WITH_A_NUMBER = r"(?i)base(?:32|64)|(?:sha|aes|[hr]s)-?\d{1,3}|utf-?8|oauth2|pbkdf2|argon2|md5|x509|2fa"
_COMMON_WORDS = (
    "the and for not are was has must should can this that with from please use set get only least long "
    "enter dev local test prod production staging database server service config data user admin app api "
    "input text field form button icon error new old current confirm reset required invalid missing very"
)
# Base64 of JSON, or of a user and a password, is a credential whatever the words in it.
_CREDENTIALS = r'\{\s*"|[^:]+:[^:/]+$'
_MOSTLY, _HARDLY = 0.55, 0.3
_SHORTEST = 6
_SHORTEST_PHRASE = 18
_SHORTEST_RUN_OF_LETTERS = 14


def is_placeholder(value: str) -> bool:
    """Whether a value evidently stands in for a key. It is safe to ask this of a long random value."""
    return re.search(_PLACEHOLDER, value) is not None


@lru_cache(maxsize=2**12)
def kind_of_value(value: str) -> ValueKind:
    value = value[:JUDGED]
    if re.match(_ENCRYPTED, value):
        return "encrypted"
    if re.match(_PUBLIC, value):
        return "public"
    # Most keys are one long word, which can be none of the next three.
    has_parts = len(value) < 20 or not value.isalnum()
    if has_parts and _is_a_reference(value):
        return "reference"
    if has_parts and re.fullmatch(_IDENTIFIER, value):
        return "identifier"
    if has_parts and _is_code(value):
        return "expression"
    if not value or is_placeholder(value):
        return "placeholder"
    if decoded := from_base64(value):
        return kind_of_value(decoded)
    return "random" if _is_made_by_chance(value) else _kind_of_written_value(value)


def _is_made_by_chance(value: str) -> bool:
    """Words with digits and symbols between them are not, however many of those there are."""
    if " " in value or not value.isascii() or re.fullmatch(_MADE_OF_USUAL_WORDS, value):
        return False
    if any(map(is_random, re.findall(r"[A-Za-z0-9]{20,}", value))):
        return True
    # A long value with hardly a word in it needs fewer surprises.
    words = share_of_words(value)
    is_long_noise = len(value) >= 20 and words < _HARDLY and is_random(value, LOW_SHARE)
    return is_long_noise or (is_random(value) and words < _MOSTLY)


def _kind_of_written_value(value: str) -> ValueKind:
    if re.search(_TO_BE_FILLED_IN, value):
        return "placeholder"
    if re.fullmatch(r"[-+]?[\d._,]+", value):
        return "number"
    if len(value) < _SHORTEST or re.fullmatch(_MADE_OF_USUAL_WORDS, value):
        return "usual"
    if value.lower().replace("-", " ") == "correct horse battery staple" or _only_describes(value):
        return "usual"
    return "chosen" if _is_a_passphrase(value) or _is_a_password(value) else "words"


def _is_a_reference(value: str) -> bool:
    """Whether a value names another. A random value may hold `$NAME` by chance, with much else around it."""
    if re.search(_START_OF_A_REFERENCE, value):
        return True
    if re.fullmatch(_WHOLE_REFERENCE, value) and not is_random(value.strip("$*&!@:#`{}")[:16]):
        return True
    rest = re.sub(_REFERENCE, "", value)
    return rest != value and not is_random(rest)


def _is_code(value: str) -> bool:
    if re.search(r"\w::[A-Za-z]{4}", value):
        return True
    if re.search(_REGEX, value) or (re.fullmatch(_WITH_A_SIGIL, value) and not is_random(value[1:])):
        return True
    start = re.match(_CODE, value)
    if start is None or len(start[0]) < 3 or any(map(is_random, re.findall(r"\w+", start[0]))):
        return False
    rest = value[start.end() :]
    is_noise = is_random(rest) and not re.search(r"""["' _]""", rest)
    return re.fullmatch(_REST_OF_CODE, rest) is not None and not is_noise


def from_base64(value: str) -> str:
    """The text that a value encodes, as in a Kubernetes Secret. It is empty if that is not plain text."""
    if len(value) < 8 or len(value) % 4 or not re.fullmatch(r"[A-Za-z0-9+/]+={0,2}", value):
        return ""
    decoded = base64.b64decode(value).decode("latin-1").removesuffix("\n")
    return decoded if re.fullmatch(r"[ -~]+", decoded) and not re.match(_CREDENTIALS, decoded) else ""


def is_a_label(words: str) -> bool:
    """Whether some words describe a value, as `local-database-secret` does, rather than being one."""
    are_common = [word in _COMMON_WORDS.split() for word in words_of(words)]
    return 4 * sum(are_common) > len(are_common) or re.search(_ABOUT_SECRETS, words) is not None


def may_be_a_default(value: str) -> bool:
    """Whether a value is so plain that a template which shows it too is no leak."""
    return kind_of_value(value) in ("words", "usual", "number")


def _only_describes(value: str) -> bool:
    """Whether a value is only words about itself, as `local-database-secret` and `shoppass123` are."""
    if re.fullmatch(r"[a-z_-]+123", value) and re.search(f"{_ABOUT_SECRETS}|^dev|test|local", value):
        return True
    words = words_of(re.sub(_TERM_WITH_A_NUMBER, " ", value))
    others = [word for word in words if word not in _COMMON_WORDS.split()]
    return value.isascii() and re.fullmatch(_MADE_OF_USUAL_WORDS, " ".join(others)) is not None


def _is_a_passphrase(value: str) -> bool:
    """Whether a value is several unrelated words, as a password manager makes them."""
    if is_a_label(value):
        return False
    if value.isalpha():
        return value.isascii() and value.islower() and len(value) >= _SHORTEST_RUN_OF_LETTERS
    is_joined = re.fullmatch(r"[A-Z]?[a-z]{3,}(?:-[A-Z]?[a-z]{3,}){2,}|[a-z]{3,}(?: [a-z]{3,}){3,}", value)
    return is_joined is not None and len(value) >= _SHORTEST_PHRASE


def _is_a_password(value: str) -> bool:
    """Whether a value mixes letters with digits or symbols, and is not a sentence or a name."""
    value = re.sub(_TERM_WITH_A_NUMBER, "term", value)
    if re.search(r"\s|[^\x00-\u024f]|\*\*|\]\(|^\w+=\w", value) or not re.search(r"[A-Za-z]", value):
        return False
    if re.search(r"[a-z]-[a-z]+-(?:secret|key|token)\b", value):
        return False
    if re.fullmatch(r"[A-Za-z][A-Za-z0-9]*(?:[-_.:/]+[A-Za-z0-9]*)+", value):
        # `summer_2024` is a password, and `us-east-1` and `db-password-2` are names.
        is_a_name = re.search(_ABOUT_SECRETS, value) or value.isupper() or "/" in value
        return not is_a_name and re.search(r"\d\d|[a-z]\d[a-z]", value) is not None
    return re.search(r"\d|[A-Za-z][!@#$%^&]", value) is not None


def is_strong(value: str) -> bool:
    """Whether a chosen value could hardly be anything but a password."""
    has_a_digit = re.search(r"\d", value) is not None
    is_mixed = re.search(r"[!@#$%^&*?]", value) or (re.search("[a-z]", value) and re.search("[A-Z]", value))
    return len(value) >= 8 and has_a_digit and bool(is_mixed) and not re.search(r"""[,"'`]|^\d+-""", value)

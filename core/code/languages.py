"""The languages whose symbols are understood. A new one is a row here and a grammar wheel."""

from __future__ import annotations

from collections.abc import Mapping

from ..model.value import Value


class Language(Value):
    #: Files of one family share syntax, so code can move between them.
    family: str
    #: The grammar's module and the function in it that returns the language.
    grammar: tuple[str, str]
    #: Node types that define a symbol, and the kind of each.
    definitions: Mapping[str, str]
    #: Node types that define nothing themselves but may hold definitions.
    containers: frozenset[str]


def _kinds(**types_of_kind: str) -> dict[str, str]:
    return {node: kind for kind, types in types_of_kind.items() for node in types.split()}


def _types(names: str) -> frozenset[str]:
    return frozenset([*names.split(), "ERROR"])


PYTHON = Language(
    "python",
    ("tree_sitter_python", "language"),
    _kinds(
        function="function_definition",
        type="type_alias_statement",
        variable="assignment",
        **{"class": "class_definition"},
    ),
    _types(
        "decorated_definition expression_statement block if_statement elif_clause else_clause "
        "try_statement except_clause finally_clause with_statement"
    ),
)
JAVASCRIPT = Language(
    "javascript",
    ("tree_sitter_javascript", "language"),
    _kinds(
        function="function_declaration generator_function_declaration function_signature "
        "method_definition method_signature abstract_method_signature",
        interface="interface_declaration",
        enum="enum_declaration",
        type="type_alias_declaration",
        namespace="internal_module module",
        variable="variable_declarator assignment_expression pair field_definition "
        "public_field_definition property_signature",
        **{"class": "class_declaration abstract_class_declaration"},
    ),
    # Calls and function expressions are here for modules wrapped in a function.
    _types(
        "export_statement lexical_declaration variable_declaration ambient_declaration "
        "expression_statement statement_block if_statement else_clause try_statement object "
        "call_expression arguments parenthesized_expression unary_expression "
        "function_expression arrow_function class class_body"
    ),
)
TYPESCRIPT = JAVASCRIPT.replace(grammar=("tree_sitter_typescript", "language_typescript"))
TSX = JAVASCRIPT.replace(grammar=("tree_sitter_typescript", "language_tsx"))
GO = Language(
    "go",
    ("tree_sitter_go", "language"),
    _kinds(
        function="function_declaration method_declaration",
        type="type_spec type_alias",
        variable="const_spec var_spec",
    ),
    _types("type_declaration const_declaration var_declaration var_spec_list"),
)
RUST = Language(
    "rust",
    ("tree_sitter_rust", "language"),
    _kinds(
        function="function_item function_signature_item",
        struct="struct_item union_item",
        enum="enum_item",
        interface="trait_item",
        type="type_item",
        macro="macro_definition",
        namespace="mod_item",
        impl="impl_item",
        variable="const_item static_item",
    ),
    _types("foreign_mod_item declaration_list"),
)
JAVA = Language(
    "java",
    ("tree_sitter_java", "language"),
    _kinds(
        function="method_declaration constructor_declaration compact_constructor_declaration",
        interface="interface_declaration annotation_type_declaration",
        enum="enum_declaration",
        variable="variable_declarator enum_constant",
        **{"class": "class_declaration record_declaration"},
    ),
    _types("field_declaration constant_declaration enum_body_declarations"),
)

_BY_EXTENSION = {
    **dict.fromkeys((".py", ".pyi", ".pyw"), PYTHON),
    **dict.fromkeys((".js", ".jsx", ".mjs", ".cjs"), JAVASCRIPT),
    **dict.fromkeys((".ts", ".mts", ".cts"), TYPESCRIPT),
    ".tsx": TSX,
    ".go": GO,
    ".rs": RUST,
    ".java": JAVA,
}
EXTENSIONS = frozenset(_BY_EXTENSION)


def extension_of(path: str) -> str:
    stem, dot, ending = path.rpartition("/")[2].rpartition(".")
    return dot + ending.lower() if stem else ""


def language_of(path: str) -> Language | None:
    return _BY_EXTENSION.get(extension_of(path))


def family_of(path: str) -> str:
    """Equal for two files when code could move from one to the other."""
    extension = extension_of(path)
    language = _BY_EXTENSION.get(extension)
    return language.family if language else extension.replace(".yml", ".yaml")

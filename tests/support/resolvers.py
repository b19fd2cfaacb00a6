"""Access as `seeit PATH` gets it, for the random tests. A whole answer takes several times as long."""

from seeit.assistants import ALL, assistants_named
from seeit.commands.opening import opened


def resolvers_for(paths, root, **options):
    """A fresh resolver for each assistant, and the label of each path."""
    workspace, labels = opened([str(path) for path in paths], root=str(root), **options)
    resolvers = [
        assistant.resolver(workspace.with_tree(workspace.tree)) for assistant in assistants_named(ALL)
    ]
    return resolvers, labels

store_sources = files(
  'store/access.c',
  'store/budget.c',
  'store/claim.c',
  'store/content.c',
  'store/disk.c',
  'store/game_file.c',
  'store/history.c',
  'store/io.c',
  'store/migrate.c',
  'store/overlay.c',
  'store/replace.c',
  'store/scratch.c',
  'store/shelf.c',
  'store/source.c',
  'store/state.c',
  'store/steps.c',
  'store/watch.c',
  'store/worker.c',
)

game_sources = files(
  'game/commit.c',
  'game/doubts.c',
  'game/entries.c',
  'game/game.c',
  'game/marks.c',
  'game/outside.c',
  'game/plan.c',
  'game/rebuild.c',
  'game/report.c',
  'game/step.c',
  'game/stored.c',
  'game/texts.c',
  'game/unpacked.c',
)

tree_sources = files(
  'tree/backing.c',
  'tree/catalogs.c',
  'tree/convert.c',
  'tree/exchange.c',
  'tree/files.c',
  'tree/folder.c',
  'tree/game_node.c',
  'tree/group.c',
  'tree/handle.c',
  'tree/home.c',
  'tree/inspect.c',
  'tree/move.c',
  'tree/names.c',
  'tree/node.c',
  'tree/node_text.c',
  'tree/plain.c',
  'tree/record.c',
  'tree/reload.c',
  'tree/rename.c',
  'tree/review.c',
  'tree/scratch.c',
  'tree/tree.c',
  'tree/twin.c',
  'tree/virtual.c',
  'tree/watch.c',
  'tree/writer.c',
)

commands_sources = files(
  'commands/check.c',
  'commands/command.c',
  'commands/descriptions.c',
  'commands/export.c',
  'commands/fix.c',
  'commands/forget.c',
  'commands/history.c',
  'commands/message.c',
  'commands/output.c',
  'commands/revert.c',
  'commands/show.c',
)

program_sources = files(
  'cli/cat.c',
  'cli/check.c',
  'cli/cli.c',
  'cli/describe.c',
  'cli/draw.c',
  'cli/forget.c',
  'cli/help.c',
  'cli/log.c',
  'cli/main.c',
  'cli/mount.c',
  'cli/mounts.c',
  'cli/pack.c',
  'cli/place.c',
  'cli/restore.c',
  'cli/revert.c',
  'cli/transfer.c',
  'cli/unmount.c',
  'cli/unpack.c',
  'fuse/daemon.c',
  'fuse/notify.c',
  'fuse/opening.c',
  'fuse/requests.c',
)

store = declare_dependency(
  link_with: static_library('store', store_sources, dependencies: formats),
  dependencies: [formats, dependency('threads')])
game = declare_dependency(
  link_with: static_library('game', game_sources, dependencies: store),
  dependencies: store)
tree = declare_dependency(
  link_with: static_library('tree', tree_sources, dependencies: game),
  dependencies: game)
commands = declare_dependency(
  link_with: static_library('commands', commands_sources, dependencies: tree),
  dependencies: tree)

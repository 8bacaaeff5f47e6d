store_sources = files(
  'store/claim.c',
  'store/history.c',
  'store/io.c',
  'store/replace.c',
  'store/state.c',
  'store/view.c',
  'store/watch.c',
  'store/worker.c',
)

tree_sources = files(
  'tree/attributes.c',
  'tree/check.c',
  'tree/command.c',
  'tree/draft.c',
  'tree/export.c',
  'tree/fix.c',
  'tree/folder.c',
  'tree/follow.c',
  'tree/game.c',
  'tree/handle.c',
  'tree/message.c',
  'tree/names.c',
  'tree/node.c',
  'tree/output.c',
  'tree/past.c',
  'tree/plain.c',
  'tree/promote.c',
  'tree/refresh.c',
  'tree/remember.c',
  'tree/rename.c',
  'tree/save.c',
  'tree/step.c',
  'tree/text.c',
  'tree/tree.c',
  'tree/unpacked.c',
  'tree/virtual.c',
  'tree/writer.c',
)

program_sources = files(
  'cli/cat.c',
  'cli/check.c',
  'cli/cli.c',
  'cli/draw.c',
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
  'fuse/requests.c',
)

store = declare_dependency(
  link_with: static_library('store', store_sources, dependencies: formats),
  dependencies: [formats, dependency('threads')])
tree = declare_dependency(
  link_with: static_library('tree', tree_sources, dependencies: store),
  dependencies: store)

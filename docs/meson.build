scdoc = find_program('scdoc')

foreach page : ['savefs.1', 'savefs.5', 'mount.fuse.savefs.8']
  custom_target(page,
    input: page + '.scd',
    output: page,
    command: scdoc,
    feed: true,
    capture: true,
    install: true,
    install_dir: get_option('mandir') / 'man' + page.split('.')[-1])
endforeach

manual = get_option('datadir') / 'doc/savefs'
install_data('../README.md', '../LICENSE', install_dir: manual)
install_subdir('.', install_dir: manual / 'docs', strip_directory: true, exclude_files: 'meson.build')

# The samples of the manual. In the checkout, `saves` is a link.
examples = get_option('datadir') / 'savefs/examples'
foreach name : ['castle', 'emulator', 'minecraft', 'odd', 'quest', 'rpg']
  install_subdir('../tests/examples' / name, install_dir: examples)
endforeach
install_subdir('../tests/samples', install_dir: examples / 'saves', strip_directory: true)
install_data('../tests/examples/disk.img', '../tests/examples/Gold.ipa', install_dir: examples)

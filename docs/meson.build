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
install_data('../README.md', install_dir: manual)
install_subdir('.', install_dir: manual / 'docs', strip_directory: true, exclude_files: 'meson.build')

scdoc = find_program('scdoc')

foreach section : ['1', '5']
  custom_target('savefs.' + section,
    input: 'savefs.' + section + '.scd',
    output: 'savefs.' + section,
    command: scdoc,
    feed: true,
    capture: true,
    install: true,
    install_dir: get_option('mandir') / 'man' + section)
endforeach

install_data('descriptions.md', 'new-format.md',
  install_dir: get_option('datadir') / 'doc/savefs/docs')

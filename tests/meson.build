# Nothing here is built by default: `ninja checks` builds the tests, and `ninja fuzzers` the fuzz
# targets, which need clang and -Dc_args=-fsanitize=fuzzer-no-link.
support = files('unit/support.c')

checks = []
foreach name : ['text', 'knkf', 'hmb', 'ksy', 'pending', 'directory', 'patch', 'game', 'tree',
                'layers', 'respell']
  checks += executable('test_' + name, 'unit/test_' + name + '.c', support,
    dependencies: tree,
    build_by_default: false)
endforeach
checks += executable('test_spin', 'unit/test_spin.c',
  objects: savefs.extract_objects(spin_source),
  dependencies: formats,
  build_by_default: false)

wraps = []
foreach call : ['openat64', 'write', 'pwrite64', 'fsync', 'fchmod', 'fsetxattr', 'mkdirat', 'unlinkat',
                'renameat', 'renameat2', 'clock_now', 'fuse_session_receive_buf']
  wraps += '-Wl,--wrap=' + call
endforeach
checks += executable('savefs-faulty', 'fault.c',
  objects: savefs.extract_all_objects(recursive: false),
  link_args: wraps,
  dependencies: [commands, fuse],
  build_by_default: false)
# It starts thousands of times, which the sanitizers would make slow.
checks += executable('stepper', 'stepper.c',
  c_args: '-fno-sanitize=all',
  link_args: '-fno-sanitize=all',
  dependencies: glib,
  build_by_default: false)
alias_target('checks', savefs, checks)

fuzz_support = static_library('fuzz_support', 'fuzz/contained.c', 'fuzz/trial.c',
  'fuzz/wrapped.c', support,
  dependencies: formats,
  build_by_default: false)
fuzzers = []
foreach name : ['knkf', 'hmb', 'text', 'state', 'macbinary', 'binhex', 'ksy', 'described',
                'expression', 'forms', 'hfs', 'syntax', 'applesingle', 'layers', 'console', 'learn',
                'zip', 'resources', 'journal']
  fuzzers += executable('fuzz_' + name, 'fuzz/' + name + '.c',
    link_with: fuzz_support,
    link_args: '-fsanitize=fuzzer',
    dependencies: store,
    build_by_default: false)
endforeach
alias_target('fuzzers', fuzzers)

executable('nullfs', 'nullfs.c',
  objects: savefs.extract_objects(spin_source),
  dependencies: [formats, fuse],
  build_by_default: false)

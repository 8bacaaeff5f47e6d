support = files('unit/support.c')

foreach name : ['text', 'knkf', 'hmb', 'settle', 'tree']
  test(name, executable('test_' + name, 'unit/test_' + name + '.c', support, dependencies: tree),
    protocol: 'tap')
endforeach

wraps = []
foreach call : ['openat64', 'write', 'fsync', 'fchmod', 'fsetxattr', 'mkdirat', 'renameat', 'renameat2']
  wraps += '-Wl,--wrap=' + call
endforeach
executable('savefs-faulty', 'fault.c',
  objects: savefs.extract_all_objects(recursive: false),
  link_args: wraps,
  dependencies: [tree, fuse])

if get_option('fuzzers')
  foreach name : ['knkf', 'hmb', 'text', 'state', 'macbinary', 'binhex']
    executable('fuzz_' + name, 'fuzz/' + name + '.c', 'fuzz/wrapped.c', support,
      link_args: '-fsanitize=fuzzer',
      dependencies: store)
  endforeach
endif

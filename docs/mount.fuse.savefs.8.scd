mount.fuse.savefs(8)

# NAME

mount.fuse.savefs - let mount(8) start savefs

# SYNOPSIS

*mount -t fuse.savefs* _SOURCE_ _MOUNTPOINT_ [*-o* _OPTION_,...]

# DESCRIPTION

With this line in _/etc/fstab_, its user can run *mount /home/me/mnt*:

```
/home/me/saves  /home/me/mnt  fuse.savefs  noauto,user  0  0
```

*mount*(8) runs this helper for the type *fuse.savefs*, and the helper runs
*savefs mount*. The options are those of *savefs*(1).

# SEE ALSO

*savefs*(1), *mount.fuse3*(8), *fstab*(5)

savefs(1)

# NAME

savefs - edit game files as text files

# SYNOPSIS

*savefs* _COMMAND_ [*-o* _OPTION_,...] [_ARGUMENT_...]

# DESCRIPTION

savefs mounts game files as a tree of small text files, the _records_, and
writes each edit back at once. *savefs*(5) describes the tree. The manual starts
at _/usr/share/doc/savefs/README.md_.

Except for *mount* and *pack*, a path may lead into a zip archive or a disk image,
as _disk.img/Games/Save_ does. *cat*, *check*, *diff* and *draw* also read a backup that has a game file's name with more
behind it, such as _map7.hmb.bak_ or _map7.hmb~_.

Every command takes *-h* or *--help*. *savefs --version* prints the release. Only *mount*
and *unmount* need FUSE.

# COMMANDS

## To open your saves, and edit them as files

*savefs list* [_PATH_...]
	Prints each game at or below _PATH_, with its format and its layers. It also
	names damaged games, symbolic links that it has not followed, and what is mounted.
	Without _PATH_, it looks where saves usually are: those of RetroArch and other
	emulators, Steam and Proton, Minecraft, Godot and LÖVE, in Flatpak and Snap too.

*savefs mount* [*-f*] _SOURCE_ _MOUNTPOINT_
	Mounts _SOURCE_, and returns when the mount is usable. That is a directory, one
	game file, or a _container_: a zip archive, or a disk image with classic HFS.
	Any other file is shown as it is, with a warning. The word *mount* may be left
	out. With *-f* or *--foreground* the
	daemon stays, and logs to standard error instead of syslog.

	A source has one writable mount at a time, which also covers the
	directories around and within it. The mountpoint may not be in the source,
	nor the source in the mountpoint.

*savefs unmount* _MOUNTPOINT_
	Unmounts, waits for the daemon to end, and lists the drafts, missing records
	and refusals that are not in the game files; the next mount shows them
	again. *fusermount3 -u* and SIGTERM lose nothing either. This also clears a
	mount whose daemon has died.

	It exits with 1 if it lists an error, such as a draft or a missing record, and
	says so if something could not even be kept, as on a full disk. The mount is
	gone all the same. *savefs umount* is another spelling.

	It waits for as long as the daemon is storing edits. If the daemon answers
	nothing for 30 seconds, it exits with 1 and leaves the mount.

## To learn why an edit was refused

*savefs check* [*--strict*] [*--fix*] _PATH_...
	Prints errors, warnings and notes as _path_:_line_: _message_, with each path
	starting as it was given. _PATH_ is in a mount, or is a game file, a
	directory of them, or (part of) an unpacked tree. Drafts and notes show only through a
	mount. A _.ksy_ file is checked as a description.

	*--strict* makes warnings fail too, and a _PATH_ that has no game; notes
	never fail. *--fix* first mends what follows from other values: the players'
	*squares*, a save's Finder type, and wrong checksums.

*savefs revert* _PATH_...
	Drops the drafts and notes at or below _PATH_, and puts back the records that
	are missing there. It says so if there was nothing to drop. To take back an edit
	that was saved, use *savefs undo*.

## To take an edit back

*savefs undo* [_PATH_]
	Takes back the last step of edits at or below _PATH_, field by field, and prints
	what it changed. _PATH_ is a record, a game or a folder, in the mount or in the
	source; by default it is the working directory. In a folder, it takes back the last
	command in all files, or all changes that were less than a second apart.
	Run again, it goes further back.

	Whatever the game has saved since stays. If that includes the same field, it
	says so, leaves the field, and exits with 1. Files that were removed come back;
	files that were made or renamed stay.

*savefs log* _PATH_
	Lists the steps of a file's history, newest first, with the fields that each
	changed. _PATH_ is in the mount or in the source, mounted or not, and may
	have been removed. For a folder, lists the steps of all files below it.

*savefs restore* _PATH_ [_STEP_ | *--original*]
	Brings the file back to what it was after _STEP_, or before the last step.
	*--original* is step 0, the file as first seen. A restore is a step of its
	own, so a second one undoes the first.

	Without a step, it refuses to discard what the game has saved. Given a record or
	a directory of a game, it restores only that.

	A folder takes no _STEP_. With *--original*, every file below it goes back to
	step 0. Otherwise the files that *undo* would change go back a step, except
	one that another program has changed since, which is an error.

*savefs forget* _PATH_...
	Deletes the history of a file, or of everything in a folder, to free its
	space. The files and their drafts stay. This cannot be undone.

## To change many values at once

*savefs cat* [*--as* _FORM_] [*--list* _NAME_] _PATH_...
	Prints every field of each game, as _items/001: x = 120_. _PATH_ is a game,
	a record or directory in one, or a folder of games. With a folder or several paths, each record has its file's
	path in front, in which %XX stands for a colon and other awkward bytes.

	*--as* chooses the form: *text*, *json*, *csv* or *tmx*. For the last two,
	*--list* names the list, such as *items*, or one record, such as *map*; by
	itself it means *csv*. On a terminal, control characters are escaped in every form.
	*--for-git*, which *git-setup* uses, prints any one file for a diff: a game by
	its fields, a text as it is, and all else by size and digest.

*savefs apply* [*-n*] [*--delete*] _PATH_ [_INPUT_]
	Reads a text in any of those forms, from standard input by default, saves it,
	and prints what changed. If anything in it is wrong, no file is changed.
	A column that is no key is ignored with a warning, unless its name is close to a
	key's. *-n* or *--dry-run* only prints. Records that a list leaves out are removed
	only with *--delete*, and only from games that the input names. A player is
	removed only by a line such as _players/2: removed_.

	It warns of what the changes make suspicious, as *check* would. In an unpacked
	tree, it changes the lines of the records, and keeps no history. If it is
	interrupted, it stops between two games, lists what it has changed, and fails.

*savefs unpack* [*--force*] _SOURCE_ _DIR_
	Writes the tree into _DIR_ as ordinary files, in the standard form and
	without drafts or scratch files. Other files are copied; _.git_ and
	_.savefs_ are not. Given one game file, _DIR_ becomes its game directory.

*savefs pack* [*--force*] _DIR_ _DEST_
	Does the reverse. Each directory with a _format_ record becomes a game file. Every
	record needs every key, and nothing is written if any is wrong. It warns of
	suspicious values, as *check* would.

	Neither command overwrites a file without *--force*. With it, *unpack* also
	removes records that the game no longer has, and keeps the numbers of the others.
	*pack* keeps the owner, mode
	and extended attributes of a game file that it replaces. What *pack* replaces
	goes to the history, so *savefs undo* _DEST_ takes it back. Both show progress
	on a terminal.

## To compare saves, and to share them through git

*savefs diff* _A_ _B_
	Prints the fields that differ between two games, or between the games of two
	folders. Lists are aligned by content, so one removed item is one line. Two
	files of no known format are compared byte by byte, with offsets. Exits
	with 1 if they differ, and with 2 if either cannot be read.

*savefs merge* _BASE_ _OURS_ _THEIRS_ [_NAME_]
	Merges a record or a game file by field, into _OURS_, and any other file as
	git would. _NAME_ is the file's real path, and picks the format. Exits with 1
	if there is a conflict. This is for git to run, so *savefs help* leaves it out.

*savefs git-setup* [*--undo*] [*--hook* _CALL_]
	Sets up the repository of the working directory to merge with that command,
	to show game files as text in diffs, and to check games before a commit and
	after a merge, a checkout or a rebase. It keeps the options that it is given,
	or those of the mount. *--undo* removes all that. *--hook* is for the hooks
	that it writes.

## To open a game that savefs does not know

*savefs explain* _FILE_ [_EXPR_...]
	Prints each field of a file on a line: its offset in hex, its first bytes, its
	path and its value. An offset with *?* marks bytes that no field covers, and one
	with *+* lies in packed data. The output is coloured on a terminal, unless
	*NO_COLOR* is set. If the file or one of its instances cannot be read, prints as
	far as it got, gives the reason on standard error, and fails.

	With Kaitai expressions, prints the value of each as a line of JSON instead.
	Bytes are an array of numbers, an enum is its name, and a missing field is
	*null*. Only the instances that the expressions need are read. Put *--* before
	an expression that starts with a minus.

*savefs learn* _FILE_ _KEY_=_VALUE_...
	Works out a description from several saves of one game. Give them in the order
	in which you made them, and follow each with the values that the game showed. The
	description goes to standard output, and what was found to standard error. With
	*-o formats=*_DESCRIPTION_, prints that one with the new keys and checksums. For
	saves that name their own fields, tells the path of each value. Exits with 1 if
	anything is in doubt, and then says which save to make next.

*savefs describe* [_NAME_ | _PATH_...]
	Lists the descriptions that come with savefs, or prints one. Given Gold Miner
	maps (_\*.hmb_), or folders that have some, prints a description of the likeliest layout
	that fits them all. Given a file that one of its own descriptions reads, prints that.

## To see what is in a save

*savefs draw* _PATH_
	Prints an SVG picture of a map or a save. _PATH_ is a game file, or a game
	directory, mounted or unpacked. In a described game it may be any directory
	that has a list with *x* and *y*.

*savefs help* [_GAME_] [_RECORD_ | _KEY_]
	Lists the commands; or the keys of a game or a record, with meaning and range; or
	explains one key. _GAME_ is a name that *describe* lists, or words of a title.
	_RECORD_ may be a path. Given the name of a command, prints its usage.

# OPTIONS

These go after *-o* or *--options*. The first six also apply to paths that are not
mounted, in every command but *unmount* and *describe*.

*encoding=macroman*|*latin1*|*utf-8*
	Reads saves in this encoding instead of guessing. A byte order mark still
	means UTF-8.

*item_order=txy*|*xyt*
	Reads each item of a map as type, x, y, or as x, y, type, instead of
	guessing.

*formats=*_A_:_B_
	Adds descriptions. Each is a _.ksy_ file, a folder of them, or the name of one
	that comes with savefs. A file that is named on the command line is read
	with the first that reads it, whatever it is called. *cnfg* adds Knockoffaly's
	configuration files.

*only*
	Opens only Knockoffaly, Gold Miner, what your descriptions take, and what
	*formats=* names. It looks for no layers but Knockoffaly's wrappers.

*history=*_SIZE_
	Lets the history take this much space, such as 500M or 2G.

*state=*_DIR_
	Keeps the history and the drafts in _DIR_ instead of _SOURCE/.savefs_. Each
	source needs its own.

*follow*
	Makes *rm players/2* remove that player at once, so that the later ones move up.
	Do not use it with git, which removes a file in order to replace it.

*ro*
	Mounts read-only.

*allow_other*
	Lets other users in. Each may do what the source lets them do, by owner, mode
	and access list. Whoever may read a game file may read its records, and
	whoever may write it may change, add and remove them. To remove a game
	directory or move it to another folder, one must also be allowed to write the
	game file.

	If root mounts, what a user makes is theirs. Otherwise it belongs to the user
	who mounted. The commands and _.problems_ are only for that user.

Any other option goes to libfuse; see *mount.fuse3*(8).

# EXIT STATUS

*0*
	Done, or nothing is wrong. Warnings count as nothing, without *--strict*.

*1*
	Errors.

*2*
	Wrong usage.

# EXAMPLES

Give a player money, see what changed, and take it back:

```
savefs mount saves mnt
sed -i 's/^cash = .*/cash = 1000000/' mnt/rainy-sunday/players/1
savefs log mnt/rainy-sunday
savefs undo mnt/rainy-sunday
savefs unmount mnt
```

In vim, *:cexpr system('savefs check mnt')* visits each problem.

# FILES

_share/savefs/descriptions_
	Copies of the descriptions that come with savefs, to read and adapt.

_share/savefs/examples_
	The samples that the manual uses.

_SOURCE/.savefs_
	The history, drafts and scratch files; made at the first change.

_SOURCE/.savefs-git_
	What the mount shows as _.git_.

_.savefs-in-NAME_
	Beside a container: the same for that, and the edits that have not reached it.

# SEE ALSO

*savefs*(5), *mount.fuse.savefs*(8), *fusermount3*(1), *mount.fuse3*(8)

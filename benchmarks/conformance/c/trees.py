"""The C trees."""

from benchmarks.corpus import Tree

LUA = Tree("debian-source", "lua5.4", "5.4.4")
LZ4 = Tree("debian-source", "lz4", "1.9.4")
HIREDIS = Tree("debian-source", "hiredis", "0.14.1")
LIBYAML = Tree("debian-source", "libyaml", "0.2.5")
MBEDTLS = Tree("debian-source", "mbedtls", "2.28.3")

SYMBOL_TREES = (LUA, LZ4, HIREDIS, LIBYAML, MBEDTLS)
CALL_TREES = (LUA, LZ4, HIREDIS)

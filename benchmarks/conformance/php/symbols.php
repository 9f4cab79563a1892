<?php
// Reads a JSON list of paths, and prints the default listing of each file that PHP-Parser accepts.

use PhpParser\Node;
use PhpParser\Node\Stmt;

error_reporting(E_ERROR);
require $argv[1];

function walk(mixed $node, ?string $container, array &$rows): void
{
    if (is_array($node)) {
        foreach ($node as $item) {
            walk($item, $container, $rows);
        }
    }
    if (!$node instanceof Node) {
        return;
    }
    $lines = [$node->getStartLine(), $node->getEndLine()];
    if ($node instanceof Stmt\ClassLike) {
        $container = $node->name?->toString();
        if ($container !== null) {
            $rows[] = [strtolower(substr($node->getType(), strlen('Stmt_'))), $container, ...$lines];
        }
    } elseif ($node instanceof Stmt\Function_) {
        $rows[] = ['function', $node->name->toString(), ...$lines];
    } elseif ($node instanceof Stmt\ClassMethod && $container !== null) {
        $rows[] = ['method', "$container.$node->name", ...$lines];
    }
    foreach ($node->getSubNodeNames() as $field) {
        walk($node->$field, $container, $rows);
    }
}

$parser = (new PhpParser\ParserFactory())->create(PhpParser\ParserFactory::PREFER_PHP7);
$listings = new stdClass();
foreach (json_decode(stream_get_contents(STDIN)) as $path) {
    try {
        $rows = [];
        walk($parser->parse(file_get_contents($path)), null, $rows);
        $listings->$path = $rows;
    } catch (PhpParser\Error) {
        continue;
    }
}
echo json_encode($listings, JSON_INVALID_UTF8_SUBSTITUTE);

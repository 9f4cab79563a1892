# Reads a JSON list of paths, and prints the default listing of each file that Prism accepts.
require "json"
require "prism"

MAKERS = {
  "Class.new" => "class", "Struct.new" => "class", "Data.define" => "class", "Module.new" => "module"
}.freeze
CONSTANTS = [Prism::ConstantReadNode, Prism::ConstantPathNode].freeze
WRITES = [
  Prism::ConstantWriteNode, Prism::ConstantOrWriteNode,
  Prism::ConstantPathWriteNode, Prism::ConstantPathOrWriteNode
].freeze

# A heredoc's body lies outside the node that opens it.
def last_line(node)
  own = node.respond_to?(:heredoc?) && node.heredoc? ? node.closing_loc.start_line : 0
  [node.location.end_line, own, *node.compact_child_nodes.map { last_line(_1) }].max
end

def constant_name(node) = CONSTANTS.include?(node.class) ? node.name.to_s : nil

def walk(node, container, in_method, rows)
  add = ->(kind, name) { rows << [kind, name, node.location.start_line, last_line(node)] }
  case node
  when Prism::ClassNode, Prism::ModuleNode
    container, in_method = node.name.to_s, false
    add.call(node.is_a?(Prism::ClassNode) ? "class" : "module", container)
  when Prism::SingletonClassNode
    container = constant_name(node.expression) || container
  when Prism::DefNode
    owner = constant_name(node.receiver) || container
    name = [owner, node.name_loc.slice].compact.join(".")
    add.call(owner || node.receiver ? "method" : "function", name)
    in_method = true
  when *WRITES
    call = node.value
    maker = call.is_a?(Prism::CallNode) && "#{call.receiver&.slice&.delete_prefix('::')}.#{call.name}"
    if MAKERS[maker] && !in_method
      container = (node.respond_to?(:target) ? node.target : node).name.to_s
      add.call(MAKERS[maker], container)
    end
  end
  node.compact_child_nodes.each { walk(_1, container, in_method, rows) }
  rows
end

listings = JSON.parse($stdin.read).filter_map do |path|
  result = Prism.parse_file(path)
  [path, walk(result.value, nil, false, [])] if result.success?
end
puts JSON.generate(listings.to_h)

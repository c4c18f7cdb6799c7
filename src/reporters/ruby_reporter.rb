# frozen_string_literal: true

# Appends each result of RSpec or Minitest to PAWL_TEST_REPORT, as a line of JSON. RUBYOPT loads this before Bundler
# has chosen any gem's version, so it requires nothing, and waits for a runner's classes to be defined.
module PawlReporter
  class << self
    def write(line)
      # A runner that a test starts must not add to the report.
      @path ||= ENV.delete("PAWL_TEST_REPORT")
      File.open(@path, "a") { |file| file.write("#{line}\n") } if @path
    end

    def result(fields)
      write("{#{fields.compact.map { |key, value| "\"#{key}\":#{quote(value)}" }.join(",")}}")
    end

    def quote(value)
      text = value.to_s.dup.force_encoding("UTF-8").scrub
      "\"#{text.gsub(/["\\\x00-\x1f]/) { |char| format("\\u%04x", char.ord) }}\""
    end
  end

  module ForRSpec
    def start(*)
      PawlReporter.write('"begin"')
      super
    end

    def finish
      super.tap { PawlReporter.write('"end"') }
    end

    { example_passed: "passed", example_failed: "failed", example_pending: "skipped" }.each do |event, status|
      define_method(event) do |example|
        groups = example.example_group.parent_groups.reverse.map(&:description)
        # An example with no title is described by its matcher, or by its line, and neither holds still.
        title = example.metadata[:description_args].to_a.empty? ? "it" : example.description
        error = example.execution_result.exception
        PawlReporter.result(
          file: example.metadata[:rerun_file_path], name: [*groups, title].join(" > "), status: status,
          failure: error && "#{error.class}: #{error.message}"
        )
        super(example)
      end
    end

    def notify_non_example_exception(error, context)
      file = context[/while loading (\S+)\.$/, 1]
      PawlReporter.result(file: file.to_s, name: "", status: "failed", failure: "#{error.class}: #{error.message}")
      super
    end
  end

  module ForMinitest
    def start
      PawlReporter.write('"begin"')
      super
    end

    def report
      super.tap { PawlReporter.write('"end"') }
    end

    def record(result)
      status = result.skipped? ? "skipped" : result.passed? ? "passed" : "failed"
      # A spec's tests are numbered in order, so one that is added would rename the rest.
      name = "#{result.klass} > #{result.name.to_s.sub(/\Atest_\d{4}_/, "")}"
      PawlReporter.result(file: result.source_location.first, name: name, status: status, failure: result.failure&.message)
      super
    end
  end

  hooks = { "RSpec::Core::Reporter" => ForRSpec, "Minitest::CompositeReporter" => ForMinitest }
  name_of = Module.instance_method(:name)
  TracePoint.new(:end) do |point|
    hook = hooks.delete(name_of.bind(point.self).call)
    point.self.prepend(hook) if hook
  end.enable
end

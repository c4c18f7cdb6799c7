# Model-labelled, from each repository's CI and README. The repositories were chosen, and labelled, before pawl saw them.
# `test` matches the main test command. `others` match the other checks that CI runs on a pull request, leaving out
# hosted services (CodeQL, OSS-Fuzz, Scorecard) and the same tests on another platform or version.
rack/rack: { commit: 8bf4eb0784, test: "rake test", others: ["test:external"] }
lostisland/faraday: { commit: 59334e0e9b, test: "rspec", others: [rubocop, yard-junk, "test:external"] }
sinatra/sinatra: { commit: cb22afd790, test: "rake test", others: [] }
google/gson:
  commit: 9835b6f901
  test: "mvnw? .*test$"
  others: ["mvn verify", native-image-test, check-buildplan, "artifact:compare", animal-sniffer, "japicmp:cmp"]
jhy/jsoup: { commit: 46b620860a, test: "mvnw? .*test$", others: ["mvn .*verify"] }
square/okio:
  { commit: 4164f2976a, test: "gradlew .*(jvmTest|allTests|check)", others: ["gradlew .*build", connectedCheck] }
mockito/mockito:
  commit: ee8a330da0
  test: "gradlew .* test$"
  others: [check_reproducibility, spotlessCheck, "gradlew .* build", connectedCheck, nativeTest]
serilog/serilog: { commit: 60935b4d7a, test: "dotnet test", others: [] }
FluentValidation/FluentValidation: { commit: ea299fe597, test: "dotnet test", others: [] }
Seldaek/monolog: { commit: 57eb102834, test: phpunit, others: ["php .*-l", phpstan, zizmor] }
slimphp/Slim: { commit: 038fd5713d, test: phpunit, others: [phpcs, phpstan] }
oakserver/oak: { commit: a766bcfc07, test: "deno task test", others: ["deno fmt", "deno lint"] }
denoland/std:
  commit: ca58f94271
  test: "deno task test"
  others:
    [
      unsafe-proto,
      "test:tools",
      "test:browser",
      "publish --dry-run",
      "test:node",
      "test:bun",
      "deno fmt",
      "deno task lint",
      typos,
      wasmbuild,
    ]
elysiajs/elysia: { commit: 8358ff9efb, test: "bun run test", others: ["run build", "test:cf"] }
DaveGamble/cJSON: { commit: a29814f285, test: "ctest|make test", others: [] }
fmtlib/fmt: { commit: 60ccad511f, test: ctest, others: [clang-format, cmake-format] }
rui314/chibicc: { commit: 90d1f7f199, test: "make test", others: [] }
spf13/cobra: { commit: adbc881390, test: "go test", others: [golangci-lint, addlicense] }
pallets/click: { commit: 2c8cd3ac95, test: pytest, others: ["pre-commit run", "-e typing", zizmor] }
f-droid/fdroidserver:
  commit: 00932d0a71
  test: "-m (unittest|pytest)"
  others:
    [
      run-tests,
      hooks/pre-commit,
      bandit,
      pylint,
      shellcheck,
      pip.audit,
      safety,
      yamllint,
      black,
      pydocstyle,
      "locale compile",
    ]

// Runs the tests of the headers. Each file includes them, so this also shows that they link.

#include "check.hpp"

int main() {
    for (const auto test : tests()) run(test);
    return run([] { CHECK(!tests().empty()); });
}

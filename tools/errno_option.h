#pragma once

#include <CLI/CLI.hpp>
#include <map>
#include <string>

#include "fpmath/utils/conform/demands.h"

namespace fpmath {

inline CLI::Option* add_errno_option(CLI::App& command, ErrnoPolicy& policy) {
  static const std::map<std::string, ErrnoPolicy> policies{{"auto", ErrnoPolicy::automatic},
                                                           {"required", ErrnoPolicy::required},
                                                           {"ignored", ErrnoPolicy::ignored}};
  return command
      .add_option_function<std::string>(
          "--errno", [&](const std::string& text) { policy = policies.at(text); },
          "auto (default) requires errno if any function of the library sets it")
      ->transform(CLI::IsMember(policies, CLI::ignore_case).description(""))
      ->type_name("auto|required|ignored");
}

}  // namespace fpmath

#pragma once

#include <stdexcept>
#include <string_view>
#include <utility>

#include "core/format.hpp"

namespace lumascope {

enum class ExitCode { success = 0, failed = 1, bad_input = 2, no_device = 3 };

/// A failure that a user can act on. Its text names the cause and, where there is one, the remedy.
class Error : public std::runtime_error {
 public:
  Error(ExitCode code, const std::string& message) : std::runtime_error(message), code_(code) {}
  ExitCode code() const { return code_; }

 private:
  ExitCode code_;
};

/// An error with a fixed exit code, whose text is made as by formatted().
template <ExitCode Code>
class ErrorOf : public Error {
 public:
  template <class... Args>
  explicit ErrorOf(std::format_string<const Args&...> text, const Args&... args)
      : Error(Code, formatted(text, args...)) {}
};

/// A user's kernel did not build, crashed or hung.
using KernelError = ErrorOf<ExitCode::failed>;
/// A bad flag, or a file that cannot be read or written.
using InputError = ErrorOf<ExitCode::bad_input>;
/// A device is missing, lost or misbehaving.
using DeviceError = ErrorOf<ExitCode::no_device>;

/// The kernel was still running at the timeout.
class KernelHang : public KernelError {
 public:
  using KernelError::KernelError;
};

/// The kernel touched memory that is not there.
class KernelBadAddress : public KernelError {
 public:
  using KernelError::KernelError;
};

/// The job does not fit the device. The device still works, so a smaller job can follow.
class CapacityError : public DeviceError {
 public:
  using DeviceError::DeviceError;
};

/// The file of --reference did not build, crashed or left its result unfinished. That is bad input,
/// and says nothing about the kernel.
class ReferenceError : public InputError {
 public:
  using InputError::InputError;
};

/// The reference lacks the time or the memory for an image. A smaller one can follow.
class ReferenceLimit : public CapacityError {
 public:
  using CapacityError::CapacityError;
};

/// Prints a line to stderr, after the program's name.
void warn(std::string_view message) noexcept;

/// A device whose queue stands still for this long is given up.
inline constexpr int kDeviceTimeoutSeconds = 30;

/// Ends the process when a device has stopped answering. Unwinding is no option then, because
/// freeing the device's memory would wait for it too.
[[noreturn]] void abandon_device(std::string_view api);

}  // namespace lumascope

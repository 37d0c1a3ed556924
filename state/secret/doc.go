// Package secret finds the values that must not leave the user's machine, and masks them in text.
//
// Values and EnvironValues find secrets in settings, by their keys. Keys finds them in any file, by their format.
// InLine finds those that someone wrote into code. A Mask hides known values, however a program encodes them.
package secret

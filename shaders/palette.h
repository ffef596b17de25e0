// Colours as 0xRRGGBB. Both GLSL and C++ read this, so the legends match the canvas.

#ifndef LUMASCOPE_PALETTE_H
#define LUMASCOPE_PALETTE_H

const int kBackgroundColour = 0x101216;

const int kWrongColour = 0xFF3B30;
const int kInfColour = 0x33E0FF;
const int kNanColour = 0xFFD60A;
const int kUnwrittenColour = 0xE645FF;

const int kRampStops = 5;
const int kErrorRamp[kRampStops] = {0x161C2E, 0x23406B, 0x2B7583, 0x62AD85, 0xD9EBC0};
const int kFalseColourRamp[kRampStops] = {0x0A0724, 0x5A1A80, 0xC2405A, 0xF99426, 0xFCFAB4};

#endif

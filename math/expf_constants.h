// Written by expf_constants.py: change that, then `math/expf_constants.py > math/expf_constants.h`.
// Polynomials interpolate at Chebyshev's nodes, and list the constant term first.
#pragma once

#include <array>
#include <cstdint>

// clang-format off
namespace fpmath::expf_detail {

/// The encodings of the largest |x| with exp(x) < 2^128, exp(-x) > 2^-149 and exp(-x) > 2^-150.
inline constexpr std::int32_t last_finite = 0x42b17217;
inline constexpr std::int32_t last_above_min_subnormal = 0x42ce8ecf;
inline constexpr std::int32_t last_above_half_min_subnormal = 0x42cff1b4;
/// The encoding of the largest x with exp(-x) > 2^-126.
inline constexpr std::int32_t last_above_min_normal = 0x42aeac4f;

inline constexpr double log2_e = 0x1.71547652b82fep+0;

/// The first 64 bits of ln 2, and the next 32.
inline constexpr std::uint64_t ln2_high = 0xb17217f7d1cf79ab;
inline constexpr std::int64_t ln2_low = 0xc9e3b398;

/// 2^62 / n! for n = 1 to 15.
inline constexpr std::array<std::int64_t, 15> inverse_factorials{
    0x4000000000000000, 0x2000000000000000, 0x0aaaaaaaaaaaaaab, 0x02aaaaaaaaaaaaab,
    0x0088888888888889, 0x0016c16c16c16c17, 0x0003403403403403, 0x0000680680680680,
    0x00000b8ef1d2ab64, 0x00000127e4fb778a, 0x0000001ae64567f5, 0x000000023ddb1dff,
    0x000000002c248c27, 0x0000000003272e95, 0x000000000035cfe8,
};

/// 2^r = 1 + r quartic(r) quintic(r) for |r| <= 0.5001, with a relative error of 2^-49.1.
inline constexpr std::array<double, 5> exp2_quartic{
    0x1p+0, 0x1.abca2p-3, 0x1.0df7cp-5, 0x1.fc33cp-9,
    0x1.6d3f6p-12,
};
inline constexpr std::array<double, 6> exp2_quintic{
    0x1.62e42fefa3a05p-1, 0x1.86ecef9149b1cp-4, 0x1.a0fde4eea58a6p-7, 0x1.277ddabb5bd48p-10,
    0x1.192d4d316948p-14, 0x1.54932c18bf646p-16,
};

/// 2^r for |r| <= 0.5001, with a relative error of 2^-39.7.
inline constexpr std::array<double, 9> exp2_wide{
    0x1p+0, 0x1.62e42fef84c25p-1, 0x1.ebfbdff823cb5p-3, 0x1.c6b08dd71cba6p-5,
    0x1.3b2ab71824365p-7, 0x1.5d874581411b3p-10, 0x1.4308ac70a8e6ap-13, 0x1.00dc6396f5c38p-16,
    0x1.63d152378145ap-20,
};

/// 2^(r/256) for |r| <= 1, with a relative error of 2^-41.6.
inline constexpr std::array<double, 4> exp2_narrow{
    0x1.ffffffffff627p-1, 0x1.62e42fefa3892p-9, 0x1.ebfbf3aad80f8p-19, 0x1.c6b0985c8a1bep-29,
};

/// ln 2 as the sum of two binary32 numbers.
inline constexpr float ln2_head = 0x1.62e43p-1F;
inline constexpr float ln2_tail = -0x1.05c61p-29F;

/// 2^(j/32) = exp2_high[j] (1 + exp2_low[j]).
inline constexpr std::array<float, 32> exp2_high{
    0x1p+0F, 0x1.059b0ep+0F, 0x1.0b5586p+0F, 0x1.11301ep+0F,
    0x1.172b84p+0F, 0x1.1d4874p+0F, 0x1.2387a6p+0F, 0x1.29e9ep+0F,
    0x1.306fep+0F, 0x1.371a74p+0F, 0x1.3dea64p+0F, 0x1.44e086p+0F,
    0x1.4bfdaep+0F, 0x1.5342b6p+0F, 0x1.5ab07ep+0F, 0x1.6247ecp+0F,
    0x1.6a09e6p+0F, 0x1.71f75ep+0F, 0x1.7a1148p+0F, 0x1.82589ap+0F,
    0x1.8ace54p+0F, 0x1.93737cp+0F, 0x1.9c4918p+0F, 0x1.a5503cp+0F,
    0x1.ae89fap+0F, 0x1.b7f77p+0F, 0x1.c199bep+0F, 0x1.cb720ep+0F,
    0x1.d5818ep+0F, 0x1.dfc974p+0F, 0x1.ea4afap+0F, 0x1.f50766p+0F,
};
inline constexpr std::array<float, 32> exp2_low{
    0x0p+0F, -0x1.947414p-25F, 0x1.8d96d4p-25F, -0x1.dda2fcp-25F,
    -0x1.9c0c22p-27F, -0x1.a2fbb2p-25F, 0x1.964904p-25F, -0x1.2b0dbcp-25F,
    0x1.125002p-25F, -0x1.cde8cep-26F, 0x1.370be4p-25F, 0x1.336de2p-30F,
    -0x1.0a355p-25F, -0x1.c541b4p-26F, -0x1.00d8acp-27F, -0x1.6cb284p-25F,
    0x1.26055cp-26F, 0x1.8b2bb8p-26F, -0x1.05cb44p-25F, -0x1.1c2142p-26F,
    0x1.67a1cap-28F, -0x1.348e56p-25F, 0x1.a3b5e4p-28F, -0x1.0b7ec8p-25F,
    -0x1.f9c304p-27F, -0x1.e4c886p-26F, -0x1.6961b4p-28F, -0x1.b5151ep-28F,
    -0x1.a5217cp-28F, -0x1.ab7132p-26F, 0x1.61428ep-28F, -0x1.2ad5f8p-27F,
};

/// 2^(j/128) = P (1 + d). The high word encodes d. The low word is the encoding of P, less j << 16:
/// adding k << 16 to that of entry k mod 128 scales P to be near 2^(k/128).
inline constexpr std::array<std::uint64_t, 128> exp2_pairs{
    0x000000003f800000, 0x331ed6693f7fb1ed, 0xb1c222a13f7f64d2, 0x3304bb723f7f18af,
    0xb34a3a0a3f7ecd87, 0x3319a7d23f7e8359, 0xb2e995b73f7e3a29, 0x3326053a3f7df1f6,
    0x3346cb6a3f7daac3, 0x332e6e483f7d6491, 0xb347a6d33f7d1f62, 0x3371207a3f7cdb35,
    0xb36ed17e3f7c980f, 0x30c9adf83f7c55ee, 0x335972883f7c14d5, 0x32ff1b923f7bd4c6,
    0xb24e06113f7b95c2, 0xb2d9760c3f7b57ca, 0x3325fe113f7b1adf, 0x3267f4433f7adf04,
    0xb3517dd93f7aa43a, 0x322aa8883f7a6a81, 0x32ee2ef53f7a31dc, 0xb34cf30f3f79fa4d,
    0x334b24823f79c3d3, 0x335b5d2b3f798e72, 0x32a3945b3f795a2b, 0x31d898033f7926ff,
    0xb31586de3f78f4f0, 0xb34f1adf3f78c3ff, 0x32bb70203f78942d, 0x32fa10a73f78657d,
    0x330928013f7837f0, 0xb2460a223f780b88, 0xb33520cc3f77e046, 0xb0b4fb783f77b62b,
    0xb2e6f4673f778d3a, 0x332a88813f776573, 0xb3109bb73f773eda, 0x321f6d013f77196e,
    0x331b85f23f76f532, 0x326f91773f76d228, 0x31c868d23f76b051, 0xb2a97afa3f768faf,
    0x3099b6f13f767043, 0x33246ffc3f76520f, 0xb2ff8e5f3f763516, 0xb33c044a3f761958,
    0xb3051aa83f75fed7, 0xb293751e3f75e595, 0xb2e51bf03f75cd94, 0x320872cb3f75b6d5,
    0xb2e2a0da3f75a15b, 0x32f8f0c03f758d26, 0xb2ddf6523f757a3a, 0xb30780953f756897,
    0xb2006c563f75583f, 0x32f336403f754934, 0xb2f150403f753b79, 0xb297f1eb3f752f0e,
    0xb33659423f7523f6, 0xb300ca643f751a32, 0x31d56adf3f7511c4, 0xb30518643f750aaf,
    0x329302ae3f7504f3, 0xb2f683e63f750094, 0xb22163af3f74fd92, 0xb294beb83f74fbf0,
    0x32c595dc3f74fbaf, 0x32be6bfb3f74fcd2, 0xb2d55bcb3f74ff5b, 0x332cdad13f75034a,
    0xb302e5a23f7508a4, 0x314d3e503f750f68, 0xb2c4fd3d3f75179a, 0xb2faa7c73f75213b,
    0xb28e10a13f752c4d, 0x32817bb33f7538d2, 0xb246843e3f7546cd, 0xb286c18d3f75563f,
    0x31b3d0e53f75672a, 0xb2bfc2c93f757991, 0xb28df5d93f758d75, 0x32ec356b3f75a2d8,
    0xb31a472b3f75b9be, 0x32edf3123f75d226, 0xafa932193f75ec15, 0xb317f01d3f76078c,
    0x31d1daf23f76248c, 0xb2719af13f764319, 0xb23623613f766334, 0x32f0424c3f7684df,
    0xb305bf643f76a81e, 0xb2f7ba343f76ccf1, 0xb2ca69ef3f76f35b, 0xafd2abc13f771b5e,
    0xb27ce1823f7744fd, 0x32b4cc063f777039, 0xb290c3983f779d16, 0x330212073f77cb94,
    0xb2f264433f77fbb8, 0xb30e53fc3f782d82, 0xb310a07b3f7860f5, 0xb218685a3f789613,
    0xb1b4b0da3f78ccdf, 0xabd74cca3f79055b, 0x3301430e3f793f89, 0xb2d6a3f83f797b6d,
    0xb1da8a8f3f79b907, 0xb2bc93d13f79f85b, 0x32b0e6883f7a396a, 0x328d454c3f7a7c38,
    0xb1d290be3f7ac0c7, 0xb29fe0ea3f7b0719, 0x32051e653f7b4f30, 0xb2df0e5f3f7b9910,
    0xb2d5b8993f7be4ba, 0xb2bb7d863f7c3231, 0x327ed6de3f7c8177, 0xb20dd5a03f7cd290,
    0x31b0a1473f7d257d, 0x32e147b73f7d7a41, 0x32edaedb3f7dd0df, 0xb28d08cc3f7e295a,
    0xb2156afc3f7e83b3, 0x32dd5d123f7edfed, 0x31518a423f7f3e0c, 0x32b9f83c3f7f9e11,
};

/// The encoding of 2^(j/256), less j << 44: adding k << 44 to entry k mod 256 gives 2^(k/256).
inline constexpr std::array<std::uint64_t, 256> exp2_table{
    0x3ff0000000000000, 0x3feffb1afa5abcbf, 0x3feff63da9fb3335, 0x3feff168143b0281,
    0x3fefec9a3e778061, 0x3fefe7d42e11bbcc, 0x3fefe315e86e7f85, 0x3fefde5f72f654b1,
    0x3fefd9b0d3158574, 0x3fefd50a0e3c1f89, 0x3fefd06b29ddf6de, 0x3fefcbd42b72a836,
    0x3fefc74518759bc8, 0x3fefc2bdf66607e0, 0x3fefbe3ecac6f383, 0x3fefb9c79b1f3919,
    0x3fefb5586cf9890f, 0x3fefb0f145e46c85, 0x3fefac922b7247f7, 0x3fefa83b23395dec,
    0x3fefa3ec32d3d1a2, 0x3fef9fa55fdfa9c5, 0x3fef9b66affed31b, 0x3fef973028d7233e,
    0x3fef9301d0125b51, 0x3fef8edbab5e2ab6, 0x3fef8abdc06c31cc, 0x3fef86a814f204ab,
    0x3fef829aaea92de0, 0x3fef7e95934f312e, 0x3fef7a98c8a58e51, 0x3fef76a45471c3c2,
    0x3fef72b83c7d517b, 0x3fef6ed48695bbc0, 0x3fef6af9388c8dea, 0x3fef672658375d2f,
    0x3fef635beb6fcb75, 0x3fef5f99f8138a1c, 0x3fef5be084045cd4, 0x3fef582f95281c6b,
    0x3fef54873168b9aa, 0x3fef50e75eb44027, 0x3fef4d5022fcd91d, 0x3fef49c18438ce4d,
    0x3fef463b88628cd6, 0x3fef42be3578a819, 0x3fef3f49917ddc96, 0x3fef3bdda27912d1,
    0x3fef387a6e756238, 0x3fef351ffb82140a, 0x3fef31ce4fb2a63f, 0x3fef2e85711ece75,
    0x3fef2b4565e27cdd, 0x3fef280e341ddf29, 0x3fef24dfe1f56381, 0x3fef21ba7591bb70,
    0x3fef1e9df51fdee1, 0x3fef1b8a66d10f13, 0x3fef187fd0dad990, 0x3fef157e39771b2f,
    0x3fef1285a6e4030b, 0x3fef0f961f641589, 0x3fef0cafa93e2f56, 0x3fef09d24abd886b,
    0x3fef06fe0a31b715, 0x3fef0432edeeb2fd, 0x3fef0170fc4cd831, 0x3feefeb83ba8ea32,
    0x3feefc08b26416ff, 0x3feef96266e3fa2d, 0x3feef6c55f929ff1, 0x3feef431a2de883b,
    0x3feef1a7373aa9cb, 0x3feeef26231e754a, 0x3feeecae6d05d866, 0x3feeea401b7140ef,
    0x3feee7db34e59ff7, 0x3feee57fbfec6cf4, 0x3feee32dc313a8e5, 0x3feee0e544ede173,
    0x3feedea64c123422, 0x3feedc70df1c5175, 0x3feeda4504ac801c, 0x3feed822c367a024,
    0x3feed60a21f72e2a, 0x3feed3fb2709468a, 0x3feed1f5d950a897, 0x3feecffa3f84b9d4,
    0x3feece086061892d, 0x3feecc2042a7d232, 0x3feeca41ed1d0057, 0x3feec86d668b3237,
    0x3feec6a2b5c13cd0, 0x3feec4e1e192aed2, 0x3feec32af0d7d3de, 0x3feec17dea6db7d7,
    0x3feebfdad5362a27, 0x3feebe41b817c114, 0x3feebcb299fddd0d, 0x3feebb2d81d8abff,
    0x3feeb9b2769d2ca7, 0x3feeb8417f4531ee, 0x3feeb6daa2cf6642, 0x3feeb57de83f4eef,
    0x3feeb42b569d4f82, 0x3feeb2e2f4f6ad27, 0x3feeb1a4ca5d920f, 0x3feeb070dde910d2,
    0x3feeaf4736b527da, 0x3feeae27dbe2c4cf, 0x3feead12d497c7fd, 0x3feeac0827ff07cc,
    0x3feeab07dd485429, 0x3feeaa11fba87a03, 0x3feea9268a5946b7, 0x3feea84590998b93,
    0x3feea76f15ad2148, 0x3feea6a320dceb71, 0x3feea5e1b976dc09, 0x3feea52ae6cdf6f4,
    0x3feea47eb03a5585, 0x3feea3dd1d1929fd, 0x3feea34634ccc320, 0x3feea2b9febc8fb7,
    0x3feea23882552225, 0x3feea1c1c70833f6, 0x3feea155d44ca973, 0x3feea0f4b19e9538,
    0x3feea09e667f3bcd, 0x3feea052fa75173e, 0x3feea012750bdabf, 0x3fee9fdcddd47645,
    0x3fee9fb23c651a2f, 0x3fee9f9298593ae5, 0x3fee9f7df9519484, 0x3fee9f7466f42e87,
    0x3fee9f75e8ec5f74, 0x3fee9f8286ead08a, 0x3fee9f9a48a58174, 0x3fee9fbd35d7cbfd,
    0x3fee9feb564267c9, 0x3feea024b1ab6e09, 0x3feea0694fde5d3f, 0x3feea0b938ac1cf6,
    0x3feea11473eb0187, 0x3feea17b0976cfdb, 0x3feea1ed0130c132, 0x3feea26a62ff86f0,
    0x3feea2f336cf4e62, 0x3feea3878491c491, 0x3feea427543e1a12, 0x3feea4d2add106d9,
    0x3feea589994cce13, 0x3feea64c1eb941f7, 0x3feea71a4623c7ad, 0x3feea7f4179f5b21,
    0x3feea8d99b4492ed, 0x3feea9cad931a436, 0x3feeaac7d98a6699, 0x3feeabd0a478580f,
    0x3feeace5422aa0db, 0x3feeae05bad61778, 0x3feeaf3216b5448c, 0x3feeb06a5e0866d9,
    0x3feeb1ae99157736, 0x3feeb2fed0282c8a, 0x3feeb45b0b91ffc6, 0x3feeb5c353aa2fe2,
    0x3feeb737b0cdc5e5, 0x3feeb8b82b5f98e5, 0x3feeba44cbc8520f, 0x3feebbdd9a7670b3,
    0x3feebd829fde4e50, 0x3feebf33e47a22a2, 0x3feec0f170ca07ba, 0x3feec2bb4d53fe0d,
    0x3feec49182a3f090, 0x3feec674194bb8d5, 0x3feec86319e32323, 0x3feeca5e8d07f29e,
    0x3feecc667b5de565, 0x3feece7aed8eb8bb, 0x3feed09bec4a2d33, 0x3feed2c980460ad8,
    0x3feed503b23e255d, 0x3feed74a8af46052, 0x3feed99e1330b358, 0x3feedbfe53c12e59,
    0x3feede6b5579fdbf, 0x3feee0e521356eba, 0x3feee36bbfd3f37a, 0x3feee5ff3a3c2774,
    0x3feee89f995ad3ad, 0x3feeeb4ce622f2ff, 0x3feeee07298db666, 0x3feef0ce6c9a8952,
    0x3feef3a2b84f15fb, 0x3feef68415b749b1, 0x3feef9728de5593a, 0x3feefc6e29f1c52a,
    0x3feeff76f2fb5e47, 0x3fef028cf22749e4, 0x3fef05b030a1064a, 0x3fef08e0b79a6f1f,
    0x3fef0c1e904bc1d2, 0x3fef0f69c3f3a207, 0x3fef12c25bd71e09, 0x3fef16286141b33d,
    0x3fef199bdd85529c, 0x3fef1d1cd9fa652c, 0x3fef20ab5fffd07a, 0x3fef244778fafb22,
    0x3fef27f12e57d14b, 0x3fef2ba88988c933, 0x3fef2f6d9406e7b5, 0x3fef33405751c4db,
    0x3fef3720dcef9069, 0x3fef3b0f2e6d1675, 0x3fef3f0b555dc3fa, 0x3fef43155b5bab74,
    0x3fef472d4a07897c, 0x3fef4b532b08c968, 0x3fef4f87080d89f2, 0x3fef53c8eacaa1d6,
    0x3fef5818dcfba487, 0x3fef5c76e862e6d3, 0x3fef60e316c98398, 0x3fef655d71ff6075,
    0x3fef69e603db3285, 0x3fef6e7cd63a8315, 0x3fef7321f301b460, 0x3fef77d5641c0658,
    0x3fef7c97337b9b5f, 0x3fef81676b197d17, 0x3fef864614f5a129, 0x3fef8b333b16ee12,
    0x3fef902ee78b3ff6, 0x3fef953924676d76, 0x3fef9a51fbc74c83, 0x3fef9f7977cdb740,
    0x3fefa4afa2a490da, 0x3fefa9f4867cca6e, 0x3fefaf482d8e67f1, 0x3fefb4aaa2188510,
    0x3fefba1bee615a27, 0x3fefbf9c1cb6412a, 0x3fefc52b376bba97, 0x3fefcac948dd7274,
    0x3fefd0765b6e4540, 0x3fefd632798844f8, 0x3fefdbfdad9cbe14, 0x3fefe1d802243c89,
    0x3fefe7c1819e90d8, 0x3fefedba3692d514, 0x3feff3c22b8f71f1, 0x3feff9d96b2a23d9,
};

}  // namespace fpmath::expf_detail
// clang-format on
